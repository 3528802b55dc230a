package platform

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

// These send transactions to a blockchain. A project's production is a main network, where none can be undone.
var chainRows = []engine.Program{
	{
		Names:      "hardhat truffle",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: mainNetwork}},
		Grammar:    flags.Grammar{Valued: networkFlags},
		Verbs: engine.Verbs{
			Offline: "., compile|build|clean|node|typechain|flatten|coverage|help|init|vars|keystore",
			Read:    "verify|verify:*|etherscan-verify|accounts|balance, ignition status|deployments|visualize|verify",
		},
		Examples: `
		write npx hardhat ignition deploy ignition/Shop.ts --network mainnet
		read npx hardhat verify 0x1 --network base
		unknown npx hardhat listing --network base
		elsewhere npx hardhat run scripts/deploy.ts --network baseSepolia`,
	},
	{
		Names:      "cast",
		Capability: policy.CapDeploy,
		Target:     []engine.Source{{Find: mainNetwork}},
		Grammar:    flags.Grammar{Valued: networkFlags},
		Verbs: engine.Verbs{
			Offline: "., *",
			Read:    "rpc eth_get*|eth_call|eth_blockNumber|eth_chainId",
			Write:   "send|s|publish|p|batch-send|bs, erc20|erc20-token transfer|t|send|approve|a|mint|m|burn|bu",
			Unknown: "rpc|rp",
		},
		Examples: `
		write cast send 0x1 'pause()' --rpc-url https://eth-mainnet.rpc.example/v2
		write cast erc20 transfer 0x1 0x2 5 --rpc-url mainnet
		unknown cast rpc eth_sendRawTransaction 0x1 --rpc-url mainnet
		elsewhere cast call 0x1 'paused()' --rpc-url mainnet`,
	},
}

const networkFlags = "--network -r --rpc-url -f --fork-url"

func mainNetwork(c *engine.Call) []engine.Target {
	const (
		main   lexicon.Set = "mainnet ethereum homestead polygon matic arbitrum optimism base bsc avalanche gnosis celo linea scroll zksync sonic"
		others lexicon.Set = "testnet devnet fork forked sepolia goerli holesky hoodi amoy mumbai fuji chiado alfajores tenderly local localhost"
	)
	network := engine.First(c.Flag(networkFlags), c.Variable("HARDHAT_NETWORK ETH_RPC_URL"))
	if words := lexicon.Words(network.Text); slices.ContainsFunc(words, main.Has) && !slices.ContainsFunc(words, others.Has) {
		return lookup.Production(c, "", engine.Found{})
	}
	if network.Text == "" {
		c.StaysHere() // a chain in the tool's own process
	}
	if parse.IsURL(network.Text) {
		return c.Address(network, 0)
	}
	return c.Stage(network)
}
