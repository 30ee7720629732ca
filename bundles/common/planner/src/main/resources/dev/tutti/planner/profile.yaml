tosca_definitions_version: tosca_simple_yaml_1_3
description: Tutti's own types, the profile dev.tutti:1.0.

artifact_types:
  tutti.artifacts.Builtin:
    derived_from: tosca.artifacts.Implementation
    description: An operation that the agent itself carries out. It has a name, and no file.
  tutti.artifacts.Feed:
    derived_from: tutti.artifacts.Builtin
    description: As a notification's implementation, a plugin that supplies its outputs for as long as the node runs.
  tutti.artifacts.Process:
    derived_from: tutti.artifacts.Builtin
  tutti.artifacts.Installer:
    derived_from: tutti.artifacts.Builtin
  tutti.artifacts.Secret:
    derived_from: tutti.artifacts.Builtin
  tutti.artifacts.Instance:
    derived_from: tutti.artifacts.Builtin
  tutti.artifacts.Runtime:
    derived_from: tosca.artifacts.Implementation
    description: A folder with an agent's runtime.
  tutti.artifacts.Bundle:
    derived_from: tosca.artifacts.Implementation
    description: An OSGi bundle. As an operation's implementation, it runs inside the agent.
    file_ext: [jar]
  tutti.artifacts.Playbook:
    derived_from: tosca.artifacts.Implementation
    file_ext: [yaml, yml]
  tutti.artifacts.Settings:
    derived_from: tosca.artifacts.Implementation
    description: A folder with an agent's settings and fleet file. Only `tutti agent configure` can deploy one.

interface_types:
  tutti.interfaces.Health:
    derived_from: tosca.interfaces.Root
    operations:
      check:
        description: Succeeds while the node works. It gates `started`, then runs at an interval.

relationship_types:
  tutti.relationships.ConnectsWhenReady:
    derived_from: tosca.relationships.ConnectsTo
    description: A connection whose source starts without waiting for its target.

node_types:
  tutti.nodes.Process:
    derived_from: tosca.nodes.SoftwareComponent
    description: A long-lived command, which the agent restarts when it exits.
    properties:
      command:
        type: list
        description: The program and its arguments. No shell reads them.
        constraints:
          - min_length: 1
      environment:
        type: map
        required: false
    interfaces:
      Standard:
        operations:
          start:
            implementation:
              primary: {type: tutti.artifacts.Process, file: start}
            inputs:
              command: {type: list, value: {get_property: [SELF, command]}}
              environment: {type: map, required: false, value: {get_property: [SELF, environment]}}
          stop:
            implementation:
              primary: {type: tutti.artifacts.Process, file: stop}
      Health:
        type: tutti.interfaces.Health

  tutti.nodes.Plugin:
    derived_from: tosca.nodes.Root
    description: Installs its artifact `bundle` in the agent. Its agent's other nodes start after it.
    interfaces:
      Standard:
        operations:
          create:
            implementation:
              primary: {type: tutti.artifacts.Installer, file: install}
            inputs:
              bundle: {type: string, value: {get_artifact: [SELF, bundle]}}
          delete:
            implementation:
              primary: {type: tutti.artifacts.Installer, file: remove}

  tutti.nodes.Secret:
    derived_from: tosca.nodes.Root
    description: A value that its gateway has been given with `tutti secret set`, for the operations that run there.
    properties:
      name:
        type: string
        required: false
        description: The secret's name. By default, the node's.
    attributes:
      value: {type: string}
    interfaces:
      Standard:
        operations:
          start:
            implementation:
              primary: {type: tutti.artifacts.Secret, file: await}
            inputs:
              name: {type: string, required: false, value: {get_property: [SELF, name]}}
            outputs:
              value: [SELF, value]

  tutti.nodes.Instance:
    derived_from: tosca.nodes.Root
    description: The gateway that it runs on.
    attributes:
      name: {type: string, description: "The instance's own name, such as 0142."}
      labels: {type: map, entry_schema: string}
      facts: {type: map, entry_schema: string}
    interfaces:
      Standard:
        operations:
          start:
            implementation:
              primary: {type: tutti.artifacts.Instance, file: describe}
            outputs:
              name: [SELF, name]
              labels: [SELF, labels]
              facts: [SELF, facts]

  tutti.nodes.Runtime:
    derived_from: tosca.nodes.Root
    description: The agent's own runtime. Only `tutti agent upgrade` can deploy one.
    interfaces:
      Standard:
        operations:
          delete:
            implementation:
              primary: {type: tutti.artifacts.Installer, file: factory}
              timeout: 31536000

data_types:
  tutti.datatypes.Size:
    description: A number of instances, or a percentage such as 10%.

group_types:
  AgentGroupDefinition:
    derived_from: tosca.groups.Root
    description: Gives its members to an agent.
    properties:
      agent:
        type: string
        required: false
        description: The agent's address. By default, the group's name.
      selector:
        type: string
        required: false
      count:
        type: integer
        required: false
        description: How many of the matching instances take part, chosen by their bids. By default, all.
      retire_after:
        type: integer
        required: false
        description: Seconds without a heartbeat after which an instance has left. By default, none leaves by itself.

policy_types:
  tutti.policies.Visibility:
    derived_from: tosca.policies.Root
    description: Lets other organisations read values of its targets.
    properties:
      values:
        type: list
        entry_schema: string
        description: Properties and attributes; of a capability or requirement as in endpoint.port; or "*" for all.
      to:
        type: list
        entry_schema: string
        description: Organisations, or addresses.

  tutti.policies.Update:
    derived_from: tosca.policies.Update
    description: How its targets are updated; all nodes, if it has none.
    properties:
      replace:
        type: boolean
        required: false
        description: When the node changes, delete it and create it again.
      rollback:
        type: boolean
        required: false
        description: False leaves a failed update as it is.
      renamed_from:
        type: string
        required: false
        description: What the one target was called before.
      protect:
        type: boolean
        required: false
        description: Refuse whatever would delete the node.

  tutti.policies.Needs:
    derived_from: tosca.policies.Placement
    description: What each of its targets, a node or a group, needs of the instance that runs it.
    properties:
      num_cpus:
        type: float
        required: false
        description: Cores to reserve; it may be a fraction.
      mem_size:
        type: scalar-unit.size
        required: false
      disk_size:
        type: scalar-unit.size
        required: false
      storage:
        type: list
        required: false
        description: The kinds of disk that will do for its data.
        entry_schema:
          type: string
          constraints:
            - valid_values: [ssd, emmc, sd, hdd]
        constraints:
          - min_length: 1
      peer:
        type: string
        required: false
        description: A node on another agent.
      max_latency:
        type: scalar-unit.time
        required: false
        description: The longest round trip to the peer's agent, through the broker.

  tutti.policies.Health:
    derived_from: tosca.policies.Root
    description: How the health checks of its targets run; of all nodes, if it has none.
    properties:
      interval:
        type: integer
        required: false
        description: Seconds between checks.
        constraints:
          - in_range: [1, 31536000]
      grace:
        type: integer
        required: false
        description: Seconds that a starting node has to pass its first check.
        constraints:
          - in_range: [0, 31536000]
      heal:
        type: boolean
        required: false
        description: False reports a failed check, and runs nothing.

  tutti.policies.Rollout:
    derived_from: tosca.policies.Update
    description: In which waves, and at which times, the agents of its targets take a revision up; all, if it has none.
    properties:
      canary:
        type: tutti.datatypes.Size
        required: false
        description: How many instances go first, such as 2 or 1%. By default, 1.
      waves:
        type: tutti.datatypes.Size
        required: false
        description: The size of each wave after that, such as [10%, 50]; the last one repeats. By default, 25%.
      healthy_for:
        type: integer
        required: false
        description: Seconds that a wave must be healthy for before the next one starts. By default, 30.
      failure_budget:
        type: tutti.datatypes.Size
        required: false
        description: How many instances may fail, such as 3 or 2%. One more rolls all back. By default, 0.
      window:
        type: string
        required: false
        description: When a gateway may disturb its workloads, such as "Mon-Fri 22:00-02:00". By default, always.
      time_zone:
        type: string
        required: false
        description: That of the window, such as Europe/Berlin. By default, each gateway's own.

  tutti.policies.AllOrNothing:
    derived_from: tosca.policies.Update
    description: The agents of its targets all run a revision, or none does; all agents, if it has no targets.
    properties:
      timeout:
        type: integer
        required: false
        description: Seconds that the agents have to confirm. By default, 600.
      require_all:
        type: boolean
        required: false
        description: True waits for the replicas that are offline too.
