"""V. Perchet, Approachability, regret and calibration: implications and equivalences. Preprint, 2014."""
