"""The built-in bots. They try actions on the rules, and hold no rule of their own."""
