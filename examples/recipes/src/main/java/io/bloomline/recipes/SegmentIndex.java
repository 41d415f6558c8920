package io.bloomline.recipes;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.Filters;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Finds the segments of a storage engine's file that may hold a key, from filters that lie inside that file. */
public final class SegmentIndex {
    private SegmentIndex() {}

    // snippet start
    /** Writes a segment's filter, and returns the offset to keep in the file's own index. */
    static int append(List<String> segmentKeys, DataOutputStream file) throws IOException {
        int offset = file.size();
        try (BloomFilter filter = BloomFilter.allocate(FilterSpec.ofBytes(Math.max(1, segmentKeys.size()), 0.001))) {
            segmentKeys.forEach(filter::add);
            filter.writeTo(file); // exactly filter.savedSizeInBytes() bytes
        }
        return offset;
    }

    static MembershipQuery[] open(DirectBuffer file, int[] offsets) throws IOException {
        MembershipQuery[] filters = new MembershipQuery[offsets.length];
        for (int i = 0; i < offsets.length; i++) {
            filters[i] = Filters.wrap(file, offsets[i]); // verifies the bits, and copies none
        }
        return filters;
    }

    static void forEachCandidate(MembershipQuery[] filters, Key key, IntConsumer readSegment) {
        for (int i = 0; i < filters.length; i++) {
            if (filters[i].mightContain(key)) { // hashed once for all of them
                readSegment.accept(i);
            }
        }
    }
    // snippet end

    public static void main(String[] args) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream file = new DataOutputStream(bytes);
        List<List<String>> segments = List.of(List.of("ant", "bee"), List.of("cat"), List.of("bee", "dog"));
        int[] offsets = new int[segments.size()];
        for (int i = 0; i < offsets.length; i++) {
            file.writeUTF(String.join(",", segments.get(i))); // stands for the segment's rows
            offsets[i] = append(segments.get(i), file);
        }

        MembershipQuery[] filters = open(new UnsafeBuffer(bytes.toByteArray()), offsets);
        List<Integer> candidates = new ArrayList<>();
        forEachCandidate(filters, filters[0].newKey().put("bee"), candidates::add);
        System.out.println("bee may be in segments " + candidates);
    }
}
