"""The methods of the two papers, as other parts at the same seams."""
