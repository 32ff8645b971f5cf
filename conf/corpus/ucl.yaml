name: ucl
path: ???  # a copy of github.com/Andrea-de-Varda/prediction-resource
outcomes: [self_paced_reading_time, RTfirstfix, RTfirstpass, RTrightbound, RTgopast,
           ELAN, LAN, N400, EPNP, P600, PNP]
