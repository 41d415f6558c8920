package io.bloomline.cli.input;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A place in a JSON object that holds a part of the key, or that lies on the way to one. */
final class JsonPlace {
    /** The dotted path to here. It is empty for the line's own object. */
    final String path;

    /** The indexes of the key's parts that are the value here. */
    final int[] parts;

    private final Map<String, JsonPlace> members = new HashMap<>();

    private JsonPlace(String path, List<String> wanted) {
        this.path = path;
        parts = IntStream.range(0, wanted.size())
                .filter(i -> wanted.get(i).equals(path))
                .toArray();
    }

    /** The place of the line's own object. A name may hold dots itself, so {@code a.b} also leads to a member "a.b". */
    static JsonPlace rootOf(List<String> wanted) {
        Map<String, JsonPlace> places = new HashMap<>();
        for (String path : wanted) {
            for (int end = 1; end <= path.length(); end++) {
                if (end == path.length() || path.charAt(end) == '.') {
                    places.computeIfAbsent(path.substring(0, end), start -> new JsonPlace(start, wanted));
                }
            }
        }
        JsonPlace root = new JsonPlace("", wanted);
        root.members.putAll(places);
        for (JsonPlace outer : places.values()) {
            for (JsonPlace inner : places.values()) {
                if (inner.path.startsWith(outer.path + ".")) {
                    outer.members.put(inner.path.substring(outer.path.length() + 1), inner);
                }
            }
        }
        return root;
    }

    /** Returns null for a member that has nothing to do with the key. */
    @Nullable
    JsonPlace member(String name) {
        return members.get(name);
    }
}
