<package format="3">
  <name>vision_msgs</name><version>0.0.0</version><description>A stand-in for tests.</description>
  <maintainer email="maintainers@reid-ros.example">reid_ros maintainers</maintainer><license>Apache-2.0</license>
  <member_of_group>rosidl_interface_packages</member_of_group><export><build_type>ament_cmake</build_type></export>
</package>
