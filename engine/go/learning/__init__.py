"""How Go's prior learns: from choices, which are a search's or a record's, and from games of the prior alone."""
