package dev.tend.gapi.puppet.translate;

import java.util.Map;

/** Group, with groupadd. */
final class Groups implements Translator {
  @Override
  public Handling translate(Attributes resource, Surroundings around) throws Untranslatable {
    Map<String, Object> fields = Accounts.fields(resource, "groupadd");
    // It only says how to read members, which is handed over.
    resource.ignore("auth_membership");
    if (Accounts.isAbsent(fields)) {
      resource.ignore("gid", "allowdupe", "system");
    } else {
      Accounts.addNumber(resource, "gid", fields);
    }
    return new Handling.Native(
        new Handling.Part("group", resource.item.title(), fields), Handling.Refresh.IGNORED);
  }
}
