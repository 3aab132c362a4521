package dev.tend.gapi.puppet.translate;

import java.util.Map;

/** Translates a Group whose provider is groupadd. */
final class GroupTranslator implements TypeTranslator {
  @Override
  public ItemHandling translate(AttributeReader resource, TranslationContext context)
      throws Untranslatable {
    Map<String, Object> fields = AccountFields.fields(resource, "groupadd");
    // It only affects members, and a Group with members is handed over.
    resource.ignore("auth_membership");
    if (AccountFields.isAbsent(fields)) {
      resource.ignore("gid", "allowdupe", "system");
    } else {
      AccountFields.addNumber(resource, "gid", fields);
    }
    return new ItemHandling.Native("group", resource.item, fields, ItemHandling.Refresh.IGNORED);
  }
}
