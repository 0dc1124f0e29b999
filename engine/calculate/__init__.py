"""The one calculator. The model says what to calculate; code checks the operands, runs it and shows the working."""
