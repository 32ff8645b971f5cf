kind: rules
file: frank.world
