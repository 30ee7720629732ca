- hosts: opera
  gather_facts: false
  tasks:
    - set_stats: {data: {name: first}, per_host: true}
