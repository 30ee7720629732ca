tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  Guest:
    derived_from: tosca.nodes.SoftwareComponent
    attributes:
      uid: {type: string}
    interfaces:
      Standard:
        operations:
          create:
            implementation: guest.sh
            outputs: {uid: [SELF, uid]}
            inputs:
              # Each program that gets these, and may write there, leaves a file.
              LD_DEBUG: {type: string, default: statistics}
              LD_DEBUG_OUTPUT: {type: string, default: "CLOSED/loader"}
              odd-name: {type: string, default: "${PATH} 'as' \\it is"}
          configure: guest-play.yaml
      Health:
        type: tutti.interfaces.Health
        operations:
          check: guest.sh
      Bell:
        type: Bell
        notifications:
          ring: guest.sh

interface_types:
  Bell:
    derived_from: tosca.interfaces.Root
    notifications:
      ring: {}
