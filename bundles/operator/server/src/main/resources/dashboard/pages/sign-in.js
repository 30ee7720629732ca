import { keepToken } from '../api.js';
import { code } from '../parts/blocks.js';
import { h } from '../parts/dom.js';

let tried = false;

export function signInPage(view, onToken) {
  const token = h('input', { type: 'password', id: 'token', required: true, autocomplete: 'current-password' });
  function onsubmit(event) {
    event.preventDefault();
    tried = true;
    keepToken(token.value.split('#token=').pop());
    onToken();
  }
  view.append(
    h(
      'form',
      { class: 'card sign-in', onsubmit },
      h('img', { src: 'static/mark.svg', alt: '', width: 44, height: 44 }),
      h('h1', {}, 'Sign in to Tutti'),
      h('p', { class: 'muted' }, 'Open the link that ', code('tutti serve'), ' has printed, or paste its token here.'),
      h('label', { for: 'token' }, tried ? `Token (it has to be this server's)` : 'Token'),
      token,
      h('button', { class: 'button primary' }, 'Sign in'),
    ),
  );
  token.focus();
}
