// What is typed into a field reaches the game by being read, so that is where it is journaled.

import { isSecretField } from '../apis/secret-fields.ts';
import { channelFor } from '../runtime/channel.ts';
import { journalCalls, journalGetters } from '../runtime/journaled.ts';
import {
  type Anything,
  eachMember,
  patchConstructor,
  patchGetter,
  patchMethods,
} from '../runtime/patch.ts';
import { observe } from '../runtime/recording-proxy.ts';
import { MASK, noteSecret } from '../runtime/redact.ts';
import { runtime } from '../runtime/runtime.ts';

/** A replay also writes these back, so that the viewer sees them and the form agrees. */
const SHOWN = {
  HTMLInputElement: 'value checked',
  HTMLTextAreaElement: 'value',
  HTMLSelectElement: 'value selectedIndex',
  HTMLOptionElement: 'selected',
  'HTMLDetailsElement HTMLDialogElement': 'open',
};

export function installFields(): void {
  eachMember(SHOWN, (holder, name) => {
    const channel = channelFor('field', name);
    // Not by assignment: React watches that on each field, and would then see no change.
    const show = Object.getOwnPropertyDescriptor(holder, name)?.set;
    patchGetter(holder, name, (field, native) => {
      const real = native();
      const secret = name === 'value' && isSecretField(field);
      if (secret && runtime.session.live) noteSecret(field, real);
      const value = observe(
        channel,
        { kind: 'field', name },
        () => (secret && real ? MASK : real),
        field,
      );
      if (runtime.watching) return value;
      if (!runtime.session.live && value !== real && field.type !== 'file')
        show?.call(field, value);
      return runtime.session.live ? real : value;
    });
  });
  journalGetters('field', {
    HTMLInputElement: 'valueAsNumber valueAsDate files',
    'HTMLInputElement HTMLTextAreaElement': 'selectionStart selectionEnd validity',
    HTMLSelectElement: 'selectedOptions',
    RadioNodeList: 'value',
    HTMLDialogElement: 'returnValue',
  });
  journalCalls('field', {
    'HTMLFormElement HTMLInputElement': 'checkValidity reportValidity',
    Selection: 'toString',
  });
  // The browser reads a form's fields in these, and does not submit one whose fields are not valid.
  patchConstructor('FormData', (args, native) => {
    bringUpToDate(args[0]);
    return native(...args);
  });
  patchMethods({ HTMLFormElement: 'requestSubmit', HTMLElement: 'click' }, (self, args, native) => {
    if (self instanceof HTMLFormElement) bringUpToDate(self);
    else if (self.type === 'submit') bringUpToDate(self.form);
    native(...args);
  });
}

/** Reading a field is what gives it its recorded value. */
function bringUpToDate(form: Anything): void {
  for (const field of form?.elements ?? []) {
    void (/^(checkbox|radio)$/.test(field.type) ? field.checked : field.value);
  }
}
