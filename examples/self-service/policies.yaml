teams:
  platform: ["1"]     # the first person of a local fleet
  sensors: [producer]
  analytics: [analyst]

rules:
  platform-is-free:
    when: >
      'platform' in asker.teams
    allow: true

  only-platform-publishes:
    when: action == 'publish'
    deny: types are published by the platform team

  hub-takes-only-orders:
    when: agent == 'hub' && (!node.published || node.type == 'Broker')
    deny: hub runs only topics and subscriptions, just as they are published

  own-deployments:
    when: >
      !asker.teams.exists(team, deployment.startsWith(team + '.'))
    deny: a deployment's name begins with that of your team, and a dot

  own-topics:
    when: >
      node.type == 'Topic'
      && !asker.teams.exists(team, node.properties.name.startsWith(team + '/'))
    deny: a topic's name begins with that of your team, and a slash

  sensor-data:
    when: >
      node.type == 'Subscription' && node.change != 'deleted' && !('sensors' in asker.teams)
      && node.requirements.topic.exists(topic, (topic.properties.name + '/').startsWith('sensors/'))
    approval: sensors
    reason: they decide who reads their data
