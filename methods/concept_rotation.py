from .debias import Normalize
class ConceptRotation(Normalize):
    """x"""
    name="concept-rotation"
