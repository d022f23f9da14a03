# Møgelmose, Bahnsen and Moeslund 2015. Thresholds are from `reid-ros calibrate` on the simulated Basement replica.
/**:
  ros__parameters:
    camera.rotation: 0
    detector.model: hog
    detector.threshold: 0.5
    detector.interval: 0.0
    segmenter.method: flood
    appearance.model: histogram
    appearance.color_space: hs  # rgb, hs or xz
    match.rule: mean  # mean or series; calibrate again after changing this or the colour space
    match.height_measure: border
    match.accept: 0.6537  # 1 - t_i
    match.reject: 0.5445  # 1 - t_n
    match.height_tolerance: 0.1951  # t_h, divided by the focal length
