# Derbel et al. 2013: the colour cascade, for a fixed camera.
# Members, weights and thresholds are from `reid-ros calibrate` on the simulated Basement replica.
/**:
  ros__parameters:
    camera.rotation: 0
    detector.model: background
    detector.size: 256
    detector.interval: 0.0
    appearance.model: cascade
    match.rule: mean
    match.height_tolerance: 0.0
    cascade.members: "histogram_hsv_32, spatiogram_hsv_16, spatiogram_hsv_32, regional_hsv_4, regional_hsv_12, regional_ycbcr_12"
    cascade.weights: "0.04116, 0.2489, 0.1127, 0.2446, 0.2467, 0.106"
    cascade.same: "0.2647, 0.2993, 0.3413, 0.01116, 0.01536, 0.01135"
    cascade.different: "0.5084, 0.6359, 0.6638, 0.07673, 0.096, 0.07446"
    match.accept: 0.8432
    match.reject: 0.8432  # equal, since the paper only ranks, and so ignores no pass
