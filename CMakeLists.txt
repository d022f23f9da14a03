cmake_minimum_required(VERSION 3.16)
project(reid_ros)

set(MESSAGE_PACKAGES builtin_interfaces geometry_msgs sensor_msgs std_msgs)
foreach(package ament_cmake ament_cmake_python rosidl_default_generators ${MESSAGE_PACKAGES})
  find_package(${package} REQUIRED)
endforeach()

file(GLOB INTERFACES RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${INTERFACES} DEPENDENCIES ${MESSAGE_PACKAGES})

# ament_python_install_package would collide with the generated package of the same name.
ament_get_python_install_dir(PYTHON_DIR)
install(DIRECTORY reid_ros/ DESTINATION ${PYTHON_DIR}/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE PATTERN definitions EXCLUDE)
# In the source tree this is a link to msg/, from which replay writes bags without ROS.
install(DIRECTORY msg/ DESTINATION ${PYTHON_DIR}/${PROJECT_NAME}/definitions)
install(DIRECTORY launch config DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/reid_node scripts/gallery_node scripts/reid-ros DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS scripts/reid-ros DESTINATION bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
