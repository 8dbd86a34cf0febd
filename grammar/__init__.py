"""The lark grammar of the rules language."""
