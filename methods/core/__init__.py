"""What several methods share. A solver that one method uses lies beside that method."""
