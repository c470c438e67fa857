"""Getting games played, on this machine or a cluster, without losing any."""
