- hosts: all
  gather_facts: false
  vars:
    page: "{{ lookup('env', 'TUTTI_DATA') }}/menu.html"
  roles: [page]
  tasks:
    - name: Set the node's attribute
      ansible.builtin.set_stats:
        data: {page: "{{ page }}"}
