package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.BuiltinTable;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.NoneValue;

/**
 * The filters, named as in Jinja and Ansible. The names of each family are a constant, which the
 * compiler copies here, so a family's class and libraries are loaded only when a template uses it.
 */
public final class BuiltinFilters {
  public static final BuiltinTable ALL = new BuiltinTable("filter");

  static {
    ALL.add(ValueFilters.NAMES, call -> ValueFilters.apply(call));
    ALL.add(NumberFilters.NAMES, call -> NumberFilters.apply(call));
    ALL.add(ByteSizeFilters.NAMES, call -> ByteSizeFilters.apply(call));
    ALL.add(RandomFilters.NAMES, call -> RandomFilters.apply(call));
    ALL.add(TextFilters.NAMES, call -> TextFilters.apply(call));
    ALL.add(LayoutFilters.NAMES, call -> LayoutFilters.apply(call));
    ALL.add(RegexFilters.NAMES, call -> RegexFilters.apply(call));
    ALL.add(HtmlFilters.NAMES, call -> HtmlFilters.apply(call));
    ALL.add(UrlFilters.NAMES, call -> UrlFilters.apply(call));
    ALL.add(PathFilters.NAMES, call -> PathFilters.apply(call));
    ALL.add(EncodingFilters.NAMES, call -> EncodingFilters.apply(call));
    ALL.add(PasswordHashFilter.NAMES, call -> PasswordHashFilter.apply(call));
    ALL.add(JsonFilters.NAMES, call -> JsonFilters.apply(call));
    ALL.add(YamlFilters.NAMES, call -> YamlFilters.apply(call));
    ALL.add(ListFilters.NAMES, call -> ListFilters.apply(call));
    ALL.add(SelectionFilters.NAMES, call -> SelectionFilters.apply(call));
    ALL.add(SortFilters.NAMES, call -> SortFilters.apply(call));
    ALL.add(SetFilters.NAMES, call -> SetFilters.apply(call));
    ALL.add(TupleFilters.NAMES, call -> TupleFilters.apply(call));
    ALL.add(MapFilters.NAMES, call -> MapFilters.apply(call));
    ALL.add(DateFilters.NAMES, call -> DateFilters.apply(call));
    ALL.add(IpFilters.NAMES, call -> IpFilters.apply(call));
    ALL.refuse(
        "fileglob realpath expanduser expandvars",
        "would look at the machine, which no template does; put the result in a variable");
    ALL.refuse("vault unvault", "is for Ansible Vault; keep the value in a !secret instead");
  }

  private BuiltinFilters() {}

  /** Whether {@code default(x, true)} keeps the value. */
  public static boolean isSet(Object value) {
    return !(value instanceof NoneValue) && Conversions.isTrue(value);
  }
}
