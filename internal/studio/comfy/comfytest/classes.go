package comfytest

import (
	"embed"
	"strings"
)

//go:embed workflows
var workflows embed.FS

// Workflow returns a sample in API format: sd15 (with a LoRA and a second, larger pass), sdxl (with a refiner and
// primitives), flux (in a subgraph), kontext, qwen, or collage, which a real server runs with no model.
func Workflow(name string) string {
	text, err := workflows.ReadFile("workflows/" + name + ".json")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// classTable has a line for each kind of node: its name, its inputs that are links (? for an optional one), and its outputs.
const classTable = `CheckpointLoaderSimple > MODEL CLIP VAE
UNETLoader > MODEL
CLIPLoader > CLIP
VAELoader > VAE
LoraLoader model:MODEL clip:CLIP > MODEL CLIP
ModelSamplingFlux model:MODEL > MODEL
IPAdapter model:MODEL image:IMAGE > MODEL
PrimitiveInt > INT
PrimitiveStringMultiline > STRING
StringLength > INT
CLIPTextEncode clip:CLIP > CONDITIONING
TextEncodeQwenImageEditPlus clip:CLIP ?vae:VAE ?image1:IMAGE ?image2:IMAGE > CONDITIONING
FluxGuidance conditioning:CONDITIONING > CONDITIONING
ConditioningZeroOut conditioning:CONDITIONING > CONDITIONING
ReferenceLatent conditioning:CONDITIONING ?latent:LATENT > CONDITIONING
EmptyLatentImage > LATENT
EmptySD3LatentImage > LATENT
LatentUpscale samples:LATENT > LATENT
KSampler model:MODEL positive:CONDITIONING negative:CONDITIONING latent_image:LATENT > LATENT
KSamplerAdvanced model:MODEL positive:CONDITIONING negative:CONDITIONING latent_image:LATENT > LATENT
RandomNoise > NOISE
BasicGuider model:MODEL conditioning:CONDITIONING > GUIDER
BasicScheduler model:MODEL > SIGMAS
KSamplerSelect > SAMPLER
SamplerCustomAdvanced noise:NOISE guider:GUIDER sampler:SAMPLER sigmas:SIGMAS latent_image:LATENT > LATENT LATENT
VAEEncode pixels:IMAGE vae:VAE > LATENT
VAEDecode samples:LATENT vae:VAE > IMAGE
LoadImage > IMAGE MASK
EmptyImage > IMAGE
ImageStitch image1:IMAGE ?image2:IMAGE > IMAGE
FluxKontextImageScale image:IMAGE > IMAGE
ImageScaleToTotalPixels image:IMAGE > IMAGE
ImageCompositeMasked destination:IMAGE source:IMAGE > IMAGE
ImageAddNoise image:IMAGE > IMAGE
SaveImage images:IMAGE >`

// A class is a kind of node, as /object_info describes it.
type class struct {
	Input struct {
		Required map[string][]string `json:"required"`
		Optional map[string][]string `json:"optional"`
	} `json:"input"`
	Output     []string `json:"output"`
	OutputName []string `json:"output_name"`
}

func classes() map[string]class {
	all := map[string]class{}
	for line := range strings.Lines(classTable) {
		left, outputs, _ := strings.Cut(line, ">")
		words := strings.Fields(left)
		c := class{Output: strings.Fields(outputs), OutputName: strings.Fields(outputs)}
		c.Input.Required, c.Input.Optional = map[string][]string{}, map[string][]string{}
		for _, word := range words[1:] {
			name, kind, _ := strings.Cut(word, ":")
			if bare, optional := strings.CutPrefix(name, "?"); optional {
				c.Input.Optional[bare] = []string{kind}
			} else {
				c.Input.Required[name] = []string{kind}
			}
		}
		all[words[0]] = c
	}
	return all
}
