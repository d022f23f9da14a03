"""The only code that imports rclpy or message types."""
