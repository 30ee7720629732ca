package dev.tutti.tosca;

import java.net.URL;

/**
 * Types that come with the caller. A Simple Profile model sees them with no import; a TOSCA 2.0 model imports them by
 * name, and gets the normative types with them. A model's own type of the same name takes the place of one.
 *
 * @param file in the Simple Profile's grammar, with no imports; read only if a model needs it
 */
public record Profile(String name, URL file) {}
