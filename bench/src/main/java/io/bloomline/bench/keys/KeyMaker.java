package io.bloomline.bench.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Makes a run of keys from their ids, and may overwrite the ids to do so. {@code K} holds the whole run. */
@FunctionalInterface
public interface KeyMaker<K> {
    KeyMaker<long[]> LONGS = (ids, hosts) -> {
        for (int i = 0; i < ids.length; i++) {
            ids[i] = Ids.scramble(ids[i]);
        }
        return ids;
    };

    KeyMaker<String[]> STRINGS = each(name -> name, String[]::new);
    KeyMaker<String[]> ACCENTED = each(name -> "\u00fc" + name, String[]::new);
    KeyMaker<StringBuilder[]> BUILDERS = each(StringBuilder::new, StringBuilder[]::new);
    KeyMaker<byte[][]> BYTES = each(name -> name.getBytes(UTF_8), byte[][]::new);
    KeyMaker<PackedKeys> PACKED = (ids, hosts) -> PackedKeys.of(BYTES.make(ids, hosts));

    K make(long[] ids, HostNames hosts);

    private static <T> KeyMaker<T[]> each(Function<String, T> convert, IntFunction<T[]> newArray) {
        return (ids, hosts) ->
                Arrays.stream(ids).mapToObj(hosts::name).map(convert).toArray(newArray);
    }
}
