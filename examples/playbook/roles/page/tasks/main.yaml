- name: Write the page
  ansible.builtin.template: {src: menu.html.j2, dest: "{{ page }}", mode: "0644"}
