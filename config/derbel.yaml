# Derbel et al. 2013: the colour cascade, for a fixed camera.
# Members, weights and thresholds are from `reid-ros calibrate` on the simulated Basement replica.
/**:
  ros__parameters:
    detector.model: background
    detector.interval: 0.0
    appearance.model: cascade
    match.rule: mean
    match.height_tolerance: 0.0
    cascade.members: "spatiogram_hsv_8, spatiogram_hsv_32, regional_ycbcr_8"
    cascade.weights: "0.1119, 0.4456, 0.4425"
    cascade.same: "0.2418, 0.3459, 0.003406"
    cascade.different: "0.5828, 0.6617, 0.02417"
    match.accept: 0.8507
    match.reject: 0.1669
