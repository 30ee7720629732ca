tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  example.Daemon:
    derived_from: tosca.nodes.SoftwareComponent
    interfaces:
      Standard:
        start: start

group_types:
  Team:
    derived_from: tosca.groups.Root
    properties:
      lead: {type: string, required: false}
