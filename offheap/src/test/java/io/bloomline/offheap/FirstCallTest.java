package io.bloomline.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A filter's first calls load no classes, each of which would be a pause of up to milliseconds. */
class FirstCallTest {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "METERED")
    void noClassIsLoaded(Kind kind) throws Exception {
        String output = ChildJvm.run(FirstCallTest.class, List.of("-Xint", "-Xlog:class+load::tid"), kind.name());
        // Each line starts with its thread's ID. The first is the calling thread, and background threads may load
        // freely.
        String caller = output.substring(0, output.indexOf(']') + 1);
        List<String> loaded = new ArrayList<>();
        boolean inCalls = false;
        for (String line : output.lines().toList()) {
            if (line.equals("calls") || line.equals("done")) {
                inCalls = line.equals("calls");
            } else if (inCalls && line.startsWith(caller)) {
                loaded.add(line);
            }
        }
        assertThat(output).contains("done", caller + " io.bloomline.Key ");
        assertThat(loaded).isEmpty();
    }

    public static void main(String[] args) throws Exception {
        Kind kind = Kind.valueOf(args[0]);
        long[] keys = new long[300];
        boolean[] results = new boolean[keys.length];
        StringBuilder builder = new StringBuilder("text");
        UnsafeBuffer buffer = new UnsafeBuffer(ByteBuffer.allocateDirect(200));
        System.out.println("start");
        try (MembershipFilter longs = kind.create(KeyType.LONG, 100_000, 0.01)) {
            System.out.println("calls");
            longs.add(1);
            longs.mightContain(longs.newKey().put(1));
            longs.addAll(keys, 0, keys.length, null);
            longs.mightContainAll(keys, 0, keys.length, results);
            System.out.println("done");
        }
        try (MembershipFilter bytes = kind.create(KeyType.BYTES, 100_000, 1e-6)) {
            System.out.println("calls");
            bytes.add("text");
            bytes.add("\u8ba2\u5355\ud83d\ude00");
            bytes.add(builder);
            bytes.add(1, 2);
            bytes.mightContain(buffer, 0, 200);
            bytes.mightContain(bytes.newKey().put(1).put("text"));
            bytes.addAll(bytes.newBatch(1).add("text"), results);
            System.out.println("done");
        }
    }
}
