package io.bloomline.cli;

import io.bloomline.KeyType;
import io.bloomline.interop.GuavaKeys;
import java.util.Locale;

/** How a filter's keys were turned into bytes, as {@code check --keys} names it. */
enum KeyForm {
    TEXT(KeyType.BYTES, GuavaKeys.BYTES),
    LONG(KeyType.LONG, GuavaKeys.LONG),
    INT(KeyType.LONG, GuavaKeys.INT),
    CHARS(KeyType.BYTES, GuavaKeys.UTF_16);

    final KeyType type;
    final GuavaKeys funnel;

    KeyForm(KeyType type, GuavaKeys funnel) {
        this.type = type;
        this.funnel = funnel;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
