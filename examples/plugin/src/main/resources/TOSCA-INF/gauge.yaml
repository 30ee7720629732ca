tosca_definitions_version: tosca_simple_yaml_1_3

artifact_types:
  com.example.artifacts.Gauge:
    # A built-in artifact has a name, and no file.
    derived_from: tutti.artifacts.Builtin

interface_types:
  com.example.interfaces.Sensor:
    derived_from: tosca.interfaces.Root
    operations:
      read:
        description: Takes one reading.

node_types:
  com.example.nodes.Gauge:
    derived_from: tosca.nodes.Root
    properties:
      file: {type: string}
      scale: {type: float, default: 1.0}
    attributes:
      reading: {type: float}
    interfaces:
      Sensor:
        type: com.example.interfaces.Sensor
        operations:
          read:
            implementation:
              primary: {type: com.example.artifacts.Gauge, file: read}
            inputs:
              file: {type: string, value: {get_property: [SELF, file]}}
              scale: {type: float, value: {get_property: [SELF, scale]}}
            outputs:
              reading: [SELF, reading]
