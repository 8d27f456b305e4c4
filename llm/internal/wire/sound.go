package wire

import (
	"bytes"
	"encoding/binary"
)

// PCMRate is the sample rate of bare samples, unless a service states another.
const PCMRate = 24000

const wavHeader = 44

// SoundFormat names a recording's container, or returns "" for anything else, and for a WAV with no samples.
func SoundFormat(data []byte) string {
	switch {
	case len(data) <= wavHeader:
		return ""
	case bytes.HasPrefix(data, []byte("RIFF")) && string(data[8:12]) == "WAVE":
		return "wav"
	case bytes.HasPrefix(data, []byte("OggS")):
		return "ogg"
	case bytes.HasPrefix(data, []byte("fLaC")):
		return "flac"
	case bytes.HasPrefix(data, []byte("ID3")), data[0] == 0xff && data[1]&0xe0 == 0xe0:
		return "mp3"
	}
	return ""
}

// WAV makes a file of 16-bit mono samples. One that is a WAV already is returned as it is.
func WAV(samples []byte, rate int) []byte {
	if bytes.HasPrefix(samples, []byte("RIFF")) {
		return samples
	}
	const sampleBytes, uncompressed, channels = 2, 1, 1
	order := binary.LittleEndian
	file := order.AppendUint32([]byte("RIFF"), uint32(wavHeader-8+len(samples)))
	file = order.AppendUint32(append(file, "WAVEfmt "...), 16)
	file = order.AppendUint16(file, uncompressed)
	file = order.AppendUint16(file, channels)
	file = order.AppendUint32(file, uint32(rate))
	file = order.AppendUint32(file, uint32(rate*sampleBytes))
	file = order.AppendUint16(file, sampleBytes)
	file = order.AppendUint16(file, 8*sampleBytes)
	file = order.AppendUint32(append(file, "data"...), uint32(len(samples)))
	return append(file, samples...)
}
