"""The paper's independence tester."""
