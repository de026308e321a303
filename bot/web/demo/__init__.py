"""A practice interview in the browser. It lives in memory alone."""
