tosca_definitions_version: tosca_simple_yaml_1_3

topology_template:
  node_templates:
    uptime:
      type: com.example.nodes.Gauge
      properties:
        file: /proc/uptime

  outputs:
    seconds:
      value: {get_attribute: [uptime, reading]}
