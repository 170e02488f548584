# One line for each test, in alphabetical order.
