"""The language server. It translates between an editor and the service, and checks nothing itself."""
