# Look at the tabs Tokens and Tree, and point at a line to see its instructions.
price = 48
print 12 * price + 59
