print("b\na")
