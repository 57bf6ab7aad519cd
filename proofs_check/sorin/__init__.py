"""S. Sorin, Topics on strategic learning I: unilateral procedures. Slides, Singapore, 2015."""
