#!/usr/bin/env bash
# Serves the example's model on loopback and records what is missing. Arguments go to `skillgauge run`.
# Needs curl, about 8 GB of disk, and either Ollama or micromamba to install it.
set -euo pipefail
cd "$(dirname "$0")/../.."

readonly model=SmolLM2-1.7B-Instruct
readonly cache="${MODEL_CACHE:-$PWD/.cache/local-model}"
export OLLAMA_HOST=127.0.0.1:8089 OLLAMA_MODELS="$cache/store" OLLAMA_NO_CLOUD=1 OLLAMA_KEEP_ALIVE=-1
export PATH="$cache/ollama/bin:$PATH"
mkdir -p "$cache/weights"

command -v ollama >/dev/null || micromamba create -y -q -p "$cache/ollama" -c conda-forge 'ollama=0.24.0=cpu*'

for file in config.json generation_config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json; do
  [ -f "$cache/weights/$file" ] && continue
  curl -fsSL -o "$cache/download" "https://huggingface.co/HuggingFaceTB/$model/resolve/main/$file"
  mv "$cache/download" "$cache/weights/$file"
done

# Another server there would be recorded under this model's name.
if curl -s -o /dev/null "http://$OLLAMA_HOST"; then
  echo "Something already listens on $OLLAMA_HOST. Stop it first." >&2
  exit 1
fi
ollama serve >"$cache/server.log" 2>&1 &
trap 'kill $!' EXIT
curl -fs -o /dev/null --retry 30 --retry-delay 1 --retry-connrefused "http://$OLLAMA_HOST"

if ! cmp -s scripts/local-model/Modelfile "$cache/imported"; then
  cp scripts/local-model/Modelfile "$cache/Modelfile"
  ollama create "$model" --quantize q8_0 --file "$cache/Modelfile" >"$cache/import.log" 2>&1
  cp "$cache/Modelfile" "$cache/imported"
fi

node dist/skillgauge.js run "$@"
