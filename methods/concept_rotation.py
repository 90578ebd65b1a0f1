from harness.method import Transform
class ConceptRotation(Transform):
    name="concept-rotation"
