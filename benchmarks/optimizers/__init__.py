"""The default genetic algorithm beside its peers: on simulated engines, on Go and on Toga II."""
