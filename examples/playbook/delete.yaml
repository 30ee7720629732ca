- hosts: all
  gather_facts: false
  tasks:
    - name: Remove the page
      ansible.builtin.file: {path: "{{ page }}", state: absent}
      when: page is defined
