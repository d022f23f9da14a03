# Derbel et al. 2013: the colour cascade, for a fixed camera.
# Members, weights and thresholds are from `reid-ros calibrate` on the simulated Basement replica.
/**:
  ros__parameters:
    detector.model: background
    detector.interval: 0.0
    appearance.model: cascade
    match.rule: mean
    match.height_tolerance: 0.0
    cascade.members: "spatiogram_rgb_8, spatiogram_hsv_8, regional_ycbcr_32"
    cascade.weights: "0.414, 0.1064, 0.4796"
    cascade.same: "0.1259, 0.1405, 0.002476"
    cascade.different: "0.5281, 0.5623, 0.0336"
    match.accept: 0.8553
    match.reject: 0.0199
