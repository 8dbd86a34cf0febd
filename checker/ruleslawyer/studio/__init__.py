"""The studio: a page in the browser, and the local server behind it. It asks the service, and checks nothing."""
