package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;

/** Translates the resources of one type. */
interface TypeTranslator {
  /**
   * Any attribute that this leaves unread has the resource handed to Puppet.
   *
   * @throws InvalidGraphException if Puppet too would refuse the whole catalog
   */
  ItemHandling translate(AttributeReader resource, TranslationContext context)
      throws Untranslatable, InvalidGraphException, InterruptedException;
}
